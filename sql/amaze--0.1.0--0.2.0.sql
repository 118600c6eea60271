\echo Use "ALTER EXTENSION amaze UPDATE" to load this file. \quit
