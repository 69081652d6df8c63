"""What each cell shows: by OCR, or by matching it to the goal's cells."""
