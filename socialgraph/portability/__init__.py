"""Every import and export."""
