package dev.skiff.storage.fs;

/** A file or folder, as a listing shows it. */
public record FileStatus(Location location, boolean isDirectory, long size, long modifiedMillis) {}
