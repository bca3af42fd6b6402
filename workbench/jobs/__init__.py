"""Long work that runs beside the site."""
