package dev.skiff.storage.fs.s3;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.RemoteName;

/** A location as S3 names it. The key of a bucket's root is empty. */
record ObjectName(Location location, String bucket, String key) {
    static ObjectName of(Location location) {
        RemoteName name = RemoteName.of(location);
        return new ObjectName(
                location,
                name.authority(),
                name.path().isEmpty() ? "" : name.path().substring(1));
    }

    /** What the keys inside this folder start with, and the key of the empty object that marks the folder itself. */
    String prefix() {
        return key.isEmpty() ? "" : key + "/";
    }
}
