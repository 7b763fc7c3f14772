"""Installing, setting up, diagnosing and removing Ghostlight."""
