"""What streams carry. `streams` names them, `listeners` receive them, and `judges` feed them."""
