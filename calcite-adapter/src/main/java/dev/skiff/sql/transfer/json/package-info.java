/**
 * JSON files, which only Jackson parses. {@code JsonBlocks} cuts a file between its top-level values, any thread walks a
 * {@code JsonBlock}, and {@code JsonRecords} makes records of its objects. Where no table gives the types, {@code JsonColumns}
 * finds them first.
 */
package dev.skiff.sql.transfer.json;
