package dev.skiff.storage.manifest;

import org.jspecify.annotations.Nullable;

/** The name of a file that lists manifests, and its length if the writer recorded it. */
public record ManifestList(String fileName, @Nullable Long fileSize) {}
