"""The signal sources of terms and occurrences. terms/profile.py lists them."""
