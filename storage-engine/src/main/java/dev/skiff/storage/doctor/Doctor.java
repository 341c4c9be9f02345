package dev.skiff.storage.doctor;

import dev.skiff.storage.auth.Guard;
import dev.skiff.storage.doctor.Finding.Severity;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestStore;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.schema.rules.IdleOption;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.StreamingJob;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Examines one table. */
public final class Doctor {
    private final TableState state;
    private final TaskContext context;
    private final Cures cures;
    private final List<Finding> findings = new ArrayList<>();

    private Doctor(TableState state, TaskContext context) {
        this.state = state;
        this.context = context;
        cures = new Cures(state.store());
    }

    /** The findings, the worst first. For a branch, the shares are still those of the folder that all branches have together. */
    public static List<Finding> examine(TableHandle store, TaskContext context) {
        TableState state = TableState.latest(store, context.warnings());
        Guard.of(state).checkMayManage("examine");
        return new Doctor(state, context).run();
    }

    private List<Finding> run() {
        checkOptions();
        checkJobs();
        try (Folder folder = Folder.list(state.store(), context)) {
            if (hasItsManifests(folder)) {
                List<ManifestEntry> files = state.liveFiles(context);
                checkFiles(files, folder);
                findings.addAll(new LayoutChecks(state, files).run());
            }
            findings.addAll(new SpaceCheck(state.store().onBranch(TablePaths.MAIN_BRANCH), folder, context).run());
        }
        findings.sort(Comparator.comparing(Finding::severity));
        return findings;
    }

    private void checkOptions() {
        try {
            Features.checkStoredOptions(state.schema(), state.store().paths().branch());
            Features.checkReadable(state.schema());
            Features.checkWritable(state.schema());
        } catch (SkiffException e) {
            findings.add(new Finding("unsupported", Severity.ERROR, String.valueOf(e.getMessage()), null));
        }
        for (IdleOption idle : IdleOption.of(state.schema())) {
            findings.add(new Finding(
                    "idle option",
                    idle.needless() ? Severity.WARNING : Severity.INFO,
                    "The option '" + idle.key() + "' " + idle.reason(),
                    idle.needless() && idle.canReset() ? cures.alter("RESET (" + Cures.text(idle.key()) + ")") : null));
        }
    }

    private void checkJobs() {
        StreamingJobs jobs = StreamingJobs.at(state.store(), state.snapshot(), context);
        for (StreamingJob job : jobs.unfinished()) {
            String name = job.describe(context.settings().zone());
            findings.add(
                    jobs.running().contains(job)
                            ? new Finding(
                                    "running job",
                                    Severity.INFO,
                                    "The table is written by " + name
                                            + ". What is not safe beside it is refused, and so may a cure be",
                                    null)
                            : new Finding(
                                    "silent job",
                                    Severity.WARNING,
                                    "Nothing has come for over an hour from " + name
                                            + ". Expiry and the removal of orphans wait for it; the cure is for a job that will not be restored",
                                    release(job)));
        }
    }

    /** The statement that calls a job stopped. */
    static String release(StreamingJob job) {
        return "SET " + StreamingJobs.SETTING + " = " + Cures.text(job.stoppedName());
    }

    private boolean hasItsManifests(Folder folder) {
        Snapshot snapshot = state.snapshot();
        if (snapshot == null) {
            return true;
        }
        ManifestStore manifests = state.store().manifests();
        List<String> roots = new ArrayList<>(List.of(
                snapshot.baseManifestList().fileName(),
                snapshot.deltaManifestList().fileName()));
        if (snapshot.indexManifest() != null) {
            roots.add(snapshot.indexManifest());
        }
        return !reportLost("manifest list", roots.stream().map(manifests::location), folder, null)
                && !reportLost(
                        "manifest",
                        snapshot.dataManifests(manifests).stream()
                                .map(manifest -> manifests.location(manifest.fileName())),
                        folder,
                        cures.call("remove_unexisting_manifests"));
    }

    private void checkFiles(List<ManifestEntry> files, Folder folder) {
        DataPaths paths = state.store().paths().data(state.schema());
        reportLost(
                "data file",
                files.stream().map(entry -> entry.location(paths)),
                folder,
                cures.call("remove_unexisting_files"));
        reportLost("index file", state.indexEntries().stream().map(entry -> entry.location(paths)), folder, null);
        List<String> damaged = files.stream()
                .filter(entry -> folder.sizeOf(entry.location(paths))
                        .filter(size -> size != entry.file().fileSize())
                        .isPresent())
                .map(entry -> entry.location(paths).toString())
                .toList();
        if (!damaged.isEmpty()) {
            findings.add(new Finding(
                    "damaged files",
                    Severity.ERROR,
                    "The manifests give another size for " + Amounts.named("data file", damaged)
                            + ". Restore them from a backup",
                    null));
        }
        List<ManifestEntry> outside = files.stream()
                .filter(entry -> !folder.encloses(entry.location(paths)))
                .toList();
        if (!outside.isEmpty()) {
            findings.add(new Finding(
                    "external files",
                    Severity.INFO,
                    "The table has " + Amounts.files(outside) + " outside its folder, which no share counts",
                    null));
        }
    }

    private boolean reportLost(String noun, Stream<Location> needed, Folder folder, @Nullable String cure) {
        List<String> lost = needed.filter(file -> folder.sizeOf(file).isEmpty())
                .map(Location::toString)
                .toList();
        if (lost.isEmpty()) {
            return false;
        }
        Snapshot snapshot = Objects.requireNonNull(state.snapshot());
        if (!state.store().snapshots().exists(snapshot.id())) {
            throw new SkiffException(
                    ErrorCode.CONFLICT,
                    "Snapshot " + snapshot.id() + " of " + state.store().key() + " expired while it was examined");
        }
        findings.add(new Finding(
                "missing files",
                Severity.ERROR,
                "The latest snapshot lacks " + Amounts.named(noun, lost) + ". Restore them, or roll back"
                        + (cure == null ? "" : "; the cure gives up their rows"),
                cure));
        return true;
    }
}
