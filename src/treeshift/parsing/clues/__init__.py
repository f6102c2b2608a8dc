"""What can be read off the words of any language: their letters, their use in a text, and tags where given."""
