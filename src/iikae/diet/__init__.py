"""Diet minutes: fetching them and summarising them."""
