from moderator.cli.app import main

main()
