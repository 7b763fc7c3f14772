- id: ghostlight
  name: Ghostlight
  description: Fails on prose that a language model probably wrote. It runs the `ghostlight` command that you installed.
  entry: ghostlight check --scan --fail-on likely_ai
  language: system
  files: (?i)\.(md|markdown|rst|txt|html?|docx|odt|rtf)$
  # One run loads the model once.
  require_serial: true
