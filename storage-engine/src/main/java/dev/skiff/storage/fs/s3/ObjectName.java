package dev.skiff.storage.fs.s3;

import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.RemoteName;
import java.util.UUID;

/** A location as S3 names it. The key of a bucket's root is empty. */
record ObjectName(Location location, String bucket, String key) {
    static ObjectName of(Location location) {
        RemoteName name = RemoteName.of(location);
        return new ObjectName(
                location,
                name.authority(),
                name.path().isEmpty() ? "" : name.path().substring(1));
    }

    /** Another object of the same bucket. */
    ObjectName withKey(String other) {
        return new ObjectName(
                new Location(RemoteName.of(location).scheme() + "://" + bucket + "/" + other), bucket, other);
    }

    /** A name that no reader heeds, beside this one, where a policy that allows this one most likely allows it too. */
    ObjectName scratch() {
        return withKey(key.substring(0, key.lastIndexOf('/') + 1) + ".skiff-probe." + UUID.randomUUID() + ".tmp");
    }

    /** What the keys inside this folder start with, and the key of the empty object that marks the folder itself. */
    String prefix() {
        return key.isEmpty() ? "" : key + "/";
    }
}
