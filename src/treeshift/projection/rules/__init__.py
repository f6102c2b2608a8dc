"""DUSTer's rules and language packs, and the rewriting of English that they describe."""
