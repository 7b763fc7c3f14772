"""PDF: from glyphs placed on pages back to the writer's paragraphs."""
