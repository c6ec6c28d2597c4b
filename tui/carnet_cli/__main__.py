from carnet_cli.main import main

main()
