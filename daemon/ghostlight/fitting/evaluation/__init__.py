"""Measuring a pack on sources that it never saw."""
