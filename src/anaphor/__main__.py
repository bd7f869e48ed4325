from anaphor.cli.main import main

main()
