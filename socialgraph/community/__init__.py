"""What the site says of itself, who may join, and the daily digest."""
