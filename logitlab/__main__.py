from logitlab.cli.main import main

main()
