"""Who may see what: views, masking, circulation, redaction and erasing."""
