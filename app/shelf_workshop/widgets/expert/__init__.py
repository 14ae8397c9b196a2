"""Parts of an expert's page that several steps or sections share."""
