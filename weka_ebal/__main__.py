from weka_ebal.launcher import main

if __name__ == "__main__":
    main()
