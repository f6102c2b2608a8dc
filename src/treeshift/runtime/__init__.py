"""What every package needs: errors, files, devices and the cache."""
