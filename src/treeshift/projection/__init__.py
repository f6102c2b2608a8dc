"""DUSTer: rewrite English trees, align them with their translations, and project."""
