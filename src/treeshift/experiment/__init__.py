"""From a config to a run folder. Only this package knows Hydra, holds evaluation trees and writes runs."""
