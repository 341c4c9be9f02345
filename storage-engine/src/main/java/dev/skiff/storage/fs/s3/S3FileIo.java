package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.RemoteName;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.task.Workers;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ServiceClientConfiguration;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A bucket as a file system. A folder exists if any key starts with its name and a slash. */
public final class S3FileIo implements FileIo {
    static final int PARALLEL_REQUESTS = 32;

    private static final int PAGE_KEYS = 1000;
    private static final int NEARBY_KEYS = 16;

    private final Provider provider;
    private final S3Settings settings;
    /** System properties and profiles have a say in it too. */
    private final Object server;

    private final Requests requests;
    private final Listing listing;
    private final Deletion deletion;
    private final Copying copying;
    private final ConditionalWrites conditional;
    private final boolean singleWriter;
    private final Workers workers = new Workers(PARALLEL_REQUESTS);
    private boolean encryptionProven;

    private S3FileIo(S3Properties properties, boolean singleWriter) {
        this.singleWriter = singleWriter;
        provider = properties.provider();
        settings = new S3Settings(properties);
        S3Client client = settings.newClient();
        S3ServiceClientConfiguration chosen = client.serviceClientConfiguration();
        server = List.of(chosen.endpointOverride(), chosen.region());
        Failures failures = new Failures(properties, settings.server());
        requests = new Requests(client, failures);
        listing = new Listing(properties, requests, failures);
        deletion = new Deletion(properties, requests, workers);
        copying = new Copying(provider, requests);
        conditional = new ConditionalWrites(provider, requests, deletion);
    }

    /** Makes a client of its own, and sends nothing yet. */
    public static FileIo connect(Provider provider, RemoteName bucket, StorageProperties properties) {
        provider.checkBucket(bucket);
        return new S3FileIo(new S3Properties(provider, bucket.authority(), properties), properties.isSingleWriter());
    }

    @Override
    public Object holderOf(Location location) {
        return List.of(server, settings.identity());
    }

    @Override
    public InputFile open(Location file, long size) {
        return new S3InputFile(requests, ObjectName.of(file), size, new AtomicReference<>());
    }

    @Override
    public byte[] read(Location file) {
        ObjectName name = ObjectName.of(file);
        return requests.send("read", name, client -> {
            try (InputStream body =
                    client.getObject(get -> get.bucket(name.bucket()).key(name.key()))) {
                return body.readAllBytes();
            }
        });
    }

    @Override
    public OutputStream create(Location file) {
        return new S3Output(requests, writable(file));
    }

    /** An upload shows only once it is completed, so it needs no draft. */
    @Override
    public void writeWhole(Location file, Consumer<OutputStream> content) {
        S3Output out = new S3Output(requests, writable(file));
        try {
            content.accept(out);
        } catch (RuntimeException | Error e) {
            out.abandon(e);
            throw e;
        }
        out.close();
    }

    /** An object is durable once its PUT is answered. */
    @Override
    public void sync(Collection<Location> files) {}

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        if (!singleWriter) {
            return conditional.create(writable(file), content);
        }
        boolean free = !exists(file);
        if (free) {
            replace(file, content);
        }
        return free;
    }

    @Override
    public void replace(Location file, byte[] content) {
        put(writable(file), content);
    }

    /** One listing tells a file, a folder and nothing apart; and its errors, unlike those of a HEAD, say what is wrong. */
    @Override
    public Optional<FileStatus> status(Location location) {
        ObjectName name = ObjectName.of(location);
        if (name.key().isEmpty()) {
            return folderStatus(name);
        }
        List<FileStatus> found = new ArrayList<>();
        try {
            listing.walk(new Listing.Query(name, name.key(), "/", NEARBY_KEYS), page -> {
                page.objects().stream()
                        .filter(object -> object.key().equals(name.key()))
                        .forEach(object -> found.add(file(location, object)));
                page.folders().stream()
                        .filter(folder -> folder.prefix().equals(name.prefix()))
                        .forEach(any -> found.add(folder(location)));
                return found.isEmpty()
                        && page.objects().stream()
                                .allMatch(object -> object.key().compareTo(name.prefix()) < 0);
            });
        } catch (SkiffException e) {
            // A policy often allows listing only what is inside the warehouse, which its own name is not;
            // or it allows reading files, and no listing.
            if (e.code() == ErrorCode.ACCESS_DENIED) {
                return readableFile(name).or(() -> folderStatus(name));
            }
            throw e;
        }
        return found.stream().findFirst();
    }

    @Override
    public List<FileStatus> list(Location folder) {
        ObjectName name = ObjectName.of(folder);
        int start = name.prefix().length();
        List<FileStatus> entries = new ArrayList<>();
        listing.walk(new Listing.Query(name, name.prefix(), "/", PAGE_KEYS), page -> {
            for (S3Object object : page.objects()) {
                if (object.key().length() > start && !object.key().endsWith("/")) {
                    entries.add(
                            file(new Location(folder.path() + "/" + object.key().substring(start)), object));
                }
            }
            for (CommonPrefix inner : page.folders()) {
                if (inner.prefix().length() > start + 1) {
                    entries.add(folder(new Location(folder.path() + "/"
                            + inner.prefix().substring(start, inner.prefix().length() - 1))));
                }
            }
            return true;
        });
        return entries;
    }

    @Override
    public List<FileStatus> filesBelow(Location folder) {
        ObjectName name = ObjectName.of(folder);
        int start = name.prefix().length();
        return objectsBelow(name).stream()
                .filter(object -> !object.key().endsWith("/"))
                .map(object ->
                        file(new Location(folder.path() + "/" + object.key().substring(start)), object))
                .toList();
    }

    @Override
    public void makeFolders(Location folder) {
        ObjectName name = writable(folder);
        if (!name.key().isEmpty()) {
            put(name.withKey(name.prefix()), new byte[0]);
        }
    }

    @Override
    public void delete(Location file) {
        deletion.delete(writable(file));
    }

    @Override
    public void deleteAll(Collection<Location> files) {
        deletion.deleteAll(files.stream().map(this::writable).toList());
    }

    @Override
    public void deleteEmptyFolder(Location folder) {
        // Some stores have real folders, and would delete what is in one.
        if (list(folder).isEmpty()) {
            ObjectName name = writable(folder);
            deletion.delete(name.withKey(name.prefix()));
        }
    }

    @Override
    public void deleteTree(Location folder) {
        ObjectName name = writable(folder);
        deletion.deleteWithFolders(
                name, objectsBelow(name).stream().map(S3Object::key).toList());
    }

    /** Moving it away first would copy all of it. */
    @Override
    public void discard(Location folder, Location away) {
        deleteTree(folder);
    }

    @Override
    public void copyAll(Map<Location, Location> targets) {
        List<Location> sources = List.copyOf(targets.keySet());
        workers.forEach(sources.size(), PARALLEL_REQUESTS, index -> {
            Location source = sources.get(index);
            copying.copy(ObjectName.of(source), writable(Objects.requireNonNull(targets.get(source))));
        });
    }

    @Override
    public boolean movesAtOnce(Location location) {
        return false;
    }

    /** Copies everything, and only then deletes what it copied. Others can see both halves, and a failure leaves both. */
    @Override
    public void rename(Location from, Location to) {
        ObjectName source = writable(from);
        FileStatus status = status(from)
                .orElseThrow(
                        () -> new SkiffException(ErrorCode.FILE_NOT_FOUND, "Cannot rename " + from + ": no such file"));
        if (exists(to)) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot rename " + from + ": " + to + " already exists");
        }
        List<Location> files = status.isDirectory()
                ? filesBelow(from).stream().map(FileStatus::location).toList()
                : List.of(from);
        copyAll(files.stream().collect(Collectors.toMap(file -> file, file -> file.moved(from, to))));
        deletion.deleteWithFolders(
                source, files.stream().map(file -> ObjectName.of(file).key()).toList());
    }

    @Override
    public void close() {
        workers.close();
        requests.close();
        settings.close();
    }

    /** Refuses the first change already, and not only the commit that would end it. */
    private ObjectName writable(Location location) {
        ObjectName name = ObjectName.of(location);
        if (!singleWriter) {
            conditional.prove(name);
        }
        if (provider != Provider.S3) {
            settings.encryption().ifPresent(encryption -> prove(encryption, name));
        }
        return name;
    }

    /** A store may pass over a header that is not of the protocol in use, and would then keep the data in the clear. */
    private synchronized void prove(Encryption encryption, ObjectName file) {
        if (!encryptionProven) {
            ObjectName scratch = file.scratch();
            put(scratch, new byte[1]);
            encryptionProven = encryption.isConfirmedBy(requests.head(scratch).sdkHttpResponse());
            deletion.delete(scratch);
        }
        if (!encryptionProven) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot write " + file.location() + ": the store does not confirm the server-side encryption that"
                            + " the properties ask for. Make it the bucket's default and leave them out");
        }
    }

    private Optional<FileStatus> readableFile(ObjectName name) {
        try {
            HeadObjectResponse object = requests.head(name);
            return Optional.of(new FileStatus(
                    name.location(),
                    false,
                    object.contentLength(),
                    object.lastModified().toEpochMilli()));
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.ACCESS_DENIED || e.code() == ErrorCode.FILE_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Optional<FileStatus> folderStatus(ObjectName name) {
        List<S3Object> inside = new ArrayList<>();
        listing.walk(new Listing.Query(name, name.prefix(), null, 1), page -> !inside.addAll(page.objects()));
        return name.key().isEmpty() || !inside.isEmpty() ? Optional.of(folder(name.location())) : Optional.empty();
    }

    private List<S3Object> objectsBelow(ObjectName folder) {
        List<S3Object> objects = new ArrayList<>();
        listing.walk(new Listing.Query(folder, folder.prefix(), null, PAGE_KEYS), page -> {
            objects.addAll(page.objects());
            return true;
        });
        return objects;
    }

    private void put(ObjectName name, byte[] content) {
        requests.send(
                "write",
                name,
                client -> client.putObject(
                        put -> put.bucket(name.bucket()).key(name.key()), S3Output.body(content, content.length)));
    }

    private static FileStatus file(Location location, S3Object object) {
        return new FileStatus(
                location, false, object.size(), object.lastModified().toEpochMilli());
    }

    private static FileStatus folder(Location location) {
        return new FileStatus(location, true, 0, 0);
    }
}
