"""Labels as text: splitting, joining, testing and editing."""
