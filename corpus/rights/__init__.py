"""What stewards record about their collections, and how it reaches the gate and a release."""
