package dev.skiff.shell;

import dev.skiff.jdbc.SkiffDriver;
import dev.skiff.jdbc.SqlScript;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The shell's entry point: reads the command line, connects, and runs scripts or a conversation. */
@Command(
        name = "skiff",
        description = "Runs SQL on the Apache Paimon tables of a warehouse.",
        sortOptions = false,
        footer = {
            "",
            "Without -e or -f, SQL comes from standard input, or from you on a terminal.",
            "The first error ends a script with status 1."
        })
public final class Shell {
    private static final int FAILED = 1;
    private static final Pattern NO_FILE_ACCESS = Pattern.compile("(?i)file[_-]*access\\s*=\\s*false");
    private static final String DEMO = "demo";
    private static final String URL_PREFIX = "jdbc:paimon:";

    @Parameters(
            paramLabel = "WAREHOUSE",
            arity = "0..1",
            description = "A folder, URI or JDBC URL. The word demo plays a short tour instead.")
    private @Nullable String warehouse;

    @ArgGroup(multiplicity = "0..*")
    private List<Source> sources = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table (the default), vertical, csv, json or markdown.")
    private Format format = Format.TABLE;

    @Option(
            names = {"-p", "--property"},
            paramLabel = "KEY=VALUE",
            description = "Sets a connection property, such as readOnly=true.")
    private List<String> pairs = new ArrayList<>();

    @Option(
            names = "--properties",
            paramLabel = "FILE",
            description =
                    "Reads connection properties from a file of KEY=VALUE lines, which keeps secrets off the command line.")
    private @Nullable Path propertyFile;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    private boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    private boolean version;

    /** One -e or -f; they run in the order given. */
    private static final class Source {
        @Option(
                names = {"-e", "--execute"},
                paramLabel = "SQL",
                description = "Runs the statements.")
        private @Nullable String sql;

        @Option(
                names = {"-f", "--file"},
                paramLabel = "FILE",
                description = "Runs the statements of a UTF-8 file.")
        private @Nullable Path file;
    }

    private Shell() {}

    public static void main(String[] args) {
        PrintWriter out = writerOn(FileDescriptor.out);
        PrintWriter err = writerOn(FileDescriptor.err);
        int status = run(args, out, err);
        out.flush();
        err.flush();
        System.exit(status);
    }

    private static int run(String[] args, PrintWriter out, PrintWriter err) {
        Shell shell = new Shell();
        // SQL is text: an argument that begins with @ is not the name of a file of arguments.
        CommandLine commandLine =
                new CommandLine(shell).setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
        try {
            // The JVM has put this character for each byte that the locale's encoding does not know.
            if (Arrays.stream(args).anyMatch(argument -> argument.indexOf(Conversation.UNDECODED) >= 0)) {
                throw new CommandLine.ParameterException(
                        commandLine,
                        "An argument is not text in the locale's encoding, " + System.getProperty("native.encoding")
                                + ", so nothing was run. Use UTF-8 text with a locale such as LC_ALL=C.UTF-8, or put the SQL in a file for -f.");
            }
            CommandLine.ParseResult given = commandLine.parseArgs(args);
            if (shell.help) {
                commandLine.usage(out);
            } else if (shell.version) {
                out.println("Skiff " + SkiffDriver.version());
            } else if (shell.pairs.stream().anyMatch(pair -> pair.indexOf('=') <= 0)) {
                throw new CommandLine.ParameterException(commandLine, "The option -p takes KEY=VALUE");
            } else if (shell.warehouse == null && shell.propertyFile == null) {
                throw new CommandLine.ParameterException(commandLine, "Name a warehouse, or try: skiff demo");
            } else if (DEMO.equals(shell.warehouse) && !given.matchedOptions().isEmpty()) {
                throw new CommandLine.ParameterException(
                        commandLine, "The demo takes no options; write a warehouse of that name as ./demo");
            } else {
                return shell.open(Objects.requireNonNullElse(shell.warehouse, ""), out, err) ? 0 : FAILED;
            }
            return 0;
        } catch (CommandLine.ParameterException e) {
            err.println(complaint(e) + "\nSee skiff --help.");
            return CommandLine.ExitCode.USAGE;
        } catch (NoSuchFileException e) {
            err.println("Error: there is no file " + e.getFile());
            return FAILED;
        } catch (SQLException | IOException e) {
            err.println("Error: " + DisplayText.escapeKeepingLines(String.valueOf(e.getMessage())));
            return FAILED;
        }
    }

    private boolean open(String place, PrintWriter out, PrintWriter err) throws SQLException, IOException {
        if (place.equals(DEMO)) {
            return Demo.play(out, err);
        }
        List<ShellScript> scripts = new ArrayList<>();
        for (Source source : sources) {
            scripts.add(
                    source.file == null
                            ? new ShellScript("", Objects.requireNonNull(source.sql))
                            : ShellScript.read(source.file));
        }
        try (Connection connection = connect(place, properties());
                Screen screen = Screen.open(out, err);
                ScriptRunner runner = new ScriptRunner(connection, screen, format)) {
            closeAtExit(connection, err);
            if (scripts.isEmpty() && screen.isTerminal()) {
                new Conversation(connection, screen, runner).hold();
                return true;
            }
            if (scripts.isEmpty()) {
                scripts.add(ShellScript.decode("standard input", System.in.readAllBytes()));
            }
            return scripts.stream().allMatch(runner::run) && runner.finish();
        }
    }

    /** Picocli would quote every argument that it has no place for, and one may be a secret that has lost its key. */
    private static String complaint(CommandLine.ParameterException failure) {
        if (!(failure instanceof CommandLine.UnmatchedArgumentException stray)) {
            return SqlScript.withoutSecrets(String.valueOf(failure.getMessage()));
        }
        return stray.isUnknownOption()
                ? "Unknown option: '" + stray.getUnmatched().get(0).split("=", 2)[0] + "'"
                : "There is more than one WAREHOUSE. SQL follows -e, and a property -p; put quotes around one that has spaces";
    }

    private Map<String, String> properties() throws IOException {
        Map<String, String> properties = new LinkedHashMap<>();
        if (propertyFile != null) {
            String name = propertyFile.toString();
            properties.putAll(
                    PropertyText.read(name, ShellScript.read(propertyFile).text()));
        }
        pairs.stream().map(pair -> pair.split("=", 2)).forEach(pair -> properties.put(pair[0], pair[1]));
        return properties;
    }

    static Connection connect(String place, Map<String, String> settings) throws SQLException {
        Properties defaults = new Properties();
        defaults.setProperty("fileAccess", "true");
        // Drivers can reach files too.
        boolean confined = NO_FILE_ACCESS.matcher(place + settings).find();
        defaults.setProperty("jdbcAccess", Boolean.toString(!confined));
        Properties all = new Properties(defaults);
        all.putAll(settings);
        // In a URL a question mark starts the properties, but in a folder's name it is just a character.
        String target = place.contains("?") && !place.contains(":")
                ? Path.of(place).toUri().toString()
                : place;
        return Objects.requireNonNull(
                new SkiffDriver().connect(place.startsWith(URL_PREFIX) ? place : URL_PREFIX + target, all));
    }

    /** Ctrl-C ends a script's JVM. Closing first cancels the statement, which removes its unfinished files. */
    private static void closeAtExit(Connection connection, PrintWriter err) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                connection.close();
            } catch (SQLException e) {
                err.println("Error: " + e.getMessage());
            }
            err.flush();
        }));
    }

    private static PrintWriter writerOn(FileDescriptor stream) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8)));
    }
}
