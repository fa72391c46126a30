"""Case files: reading, writing and editing them."""
