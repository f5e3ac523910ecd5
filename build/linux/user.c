// Does to the desktop what a user would, for build/test-window. It finds things by their
// accessible names, as a screen reader does, so no layout matters. A name may have * in it.
//
//   user sees NAME     succeeds if something has that name
//   user presses NAME  presses the last button or link of that name
//   user types TEXT    puts it in the field of a native dialog
//   user pastes        prints the clipboard
//   user holds FILE... shows a window named "files", from which they can be dragged
#include <atspi/atspi.h>
#include <gtk/gtk.h>

typedef gboolean Test(AtspiAccessible *node, const char *name);

static gboolean shows(AtspiAccessible *node, const char *name) {
  g_autofree char *own = atspi_accessible_get_name(node, NULL);
  return own && g_pattern_match_simple(name, own);
}

static gboolean press(AtspiAccessible *node, const char *name) {
  AtspiRole role = atspi_accessible_get_role(node, NULL);
  if (role != ATSPI_ROLE_PUSH_BUTTON && role != ATSPI_ROLE_LINK) return FALSE;
  AtspiAction *action = atspi_accessible_get_action_iface(node);
  return action && shows(node, name) && atspi_action_do_action(action, 0, NULL);
}

static gboolean fill(AtspiAccessible *node, const char *text) {
  AtspiEditableText *field = atspi_accessible_get_editable_text_iface(node);
  return field && atspi_state_set_contains(atspi_accessible_get_state_set(node), ATSPI_STATE_SHOWING) &&
         atspi_editable_text_set_text_contents(field, text, NULL);
}

// walk goes backwards, as a dialog comes after its page. Any part may be gone by the time
// that it is reached, and the caller then tries again.
static gboolean walk(AtspiAccessible *node, Test *test, const char *name) {
  if (!node) return FALSE;
  for (int i = atspi_accessible_get_child_count(node, NULL) - 1; i >= 0; i--) {
    if (walk(atspi_accessible_get_child_at_index(node, i, NULL), test, name)) return TRUE;
  }
  return test(node, name);
}

static int find(Test *test, const char *name) {
  atspi_init();
  return !walk(atspi_get_desktop(0), test, name);
}

static void give(GtkWidget *widget, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time, char **uris) {
  gtk_selection_data_set_uris(data, uris);
}

// A drop before the window has agreed to take it would be lost, so the caller is told how far the drag is.
static gboolean tell(gpointer drag) {
  puts(gdk_drag_context_get_selected_action(drag) ? "welcome" : "begun");
  fflush(stdout);
  return G_SOURCE_CONTINUE;
}

static void begin(GtkWidget *widget, GdkDragContext *drag) { g_timeout_add(50, tell, g_object_ref(drag)); }

static void hold(int count, char **paths) {
  char **uris = g_new0(char *, count + 1);
  for (int i = 0; i < count; i++) uris[i] = g_filename_to_uri(paths[i], NULL, NULL);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  gtk_window_set_title(GTK_WINDOW(window), "files");
  gtk_window_set_default_size(GTK_WINDOW(window), 100, 100);
  gtk_window_move(GTK_WINDOW(window), gdk_screen_width() - 100, 0);
  GtkWidget *source = gtk_event_box_new();
  gtk_container_add(GTK_CONTAINER(window), source);
  gtk_drag_source_set(source, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(source);
  g_signal_connect(source, "drag-data-get", G_CALLBACK(give), uris);
  g_signal_connect(source, "drag-begin", G_CALLBACK(begin), NULL);
  gtk_widget_show_all(window);
  gtk_main();
}

int main(int argc, char **argv) {
  if (g_str_equal(argv[1], "sees")) return find(shows, argv[2]);
  if (g_str_equal(argv[1], "presses")) return find(press, argv[2]);
  if (g_str_equal(argv[1], "types")) return find(fill, argv[2]);
  g_setenv("NO_AT_BRIDGE", "1", TRUE);
  gtk_init(NULL, NULL);
  if (g_str_equal(argv[1], "holds")) hold(argc - 2, argv + 2);
  char *text = gtk_clipboard_wait_for_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD));
  return !text || puts(text) < 0;
}
