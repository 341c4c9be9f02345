package dev.skiff.storage.fs.hadoop;

import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.ForwardingFileIo;
import dev.skiff.storage.fs.Location;
import org.apache.hadoop.security.UserGroupInformation;

/** Logs in from the keytab again before the ticket runs out. Hadoop does that by itself only for the JVM's own user. */
final class RenewingFileIo extends ForwardingFileIo {
    private final FileIo files;
    private final UserGroupInformation user;

    RenewingFileIo(FileIo files, UserGroupInformation user) {
        this.files = files;
        this.user = user;
    }

    @Override
    protected FileIo next(Location location) {
        HadoopCalls.perform("renew the Kerberos ticket for", location, user::checkTGTAndReloginFromKeytab);
        return files;
    }

    @Override
    public void close() {
        files.close();
    }
}
