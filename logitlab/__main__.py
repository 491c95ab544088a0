from logitlab.command import main

main()
