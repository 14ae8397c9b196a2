from shelf_workshop.cli import cli

cli(prog_name="shelf-workshop")
