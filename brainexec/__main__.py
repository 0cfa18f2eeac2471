from brainexec.cli import main

main()
