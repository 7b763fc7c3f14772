"""Training a judge: a LoRA on the surrogate's first blocks. The only code that needs torch."""
