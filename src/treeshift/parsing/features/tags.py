"""Tags alone: a delexicalised parser."""

from treeshift.parsing.features import Features

Settings = Features
