"""From text to search terms, the same way for articles and for queries. No Django here."""
