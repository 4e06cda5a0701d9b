"""The only code that touches JPype or python-weka-wrapper3."""
