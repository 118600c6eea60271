package amaze.cli;

/** Values that are legal, and as hard on an index as values can be. */
final class Hostile {
  /**
   * Texts that do not compress: noise(n) has n bytes, and wide(n) has n characters of four bytes.
   */
  static final String FUNCTIONS =
      """
      CREATE FUNCTION noise(n int) RETURNS text LANGUAGE sql AS
        $$SELECT left(string_agg(md5(g::text), ''), n) FROM generate_series(0, n / 32) g$$;
      CREATE FUNCTION wide(n int) RETURNS text LANGUAGE sql AS
        $$SELECT string_agg(chr(131072 + (hashint4(g) & 32767)), '') FROM generate_series(1, n) g$$
      """;

  private Hostile() {}
}
