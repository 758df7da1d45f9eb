"""Text to notes, and notes to text. Nothing here touches the database."""
