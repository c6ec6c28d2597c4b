"""`carnet demo`: the app on a throwaway project, with scripted agents writing to it."""
