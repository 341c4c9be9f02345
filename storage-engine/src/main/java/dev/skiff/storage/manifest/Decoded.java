package dev.skiff.storage.manifest;

import java.util.List;

/**
 * The records of one file.
 *
 * @param complete false if the file has values in fields that Skiff does not know, which writing it again would lose
 */
record Decoded<T>(List<T> records, boolean complete) {}
