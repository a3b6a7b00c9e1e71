"""The studies to extract from, their documents, characteristics and risk of bias."""
