"""The window's languages: their catalogues, and how they write numbers, dates and lists."""
