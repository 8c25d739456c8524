#include "report/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/figure_json.hpp"
#include "report/thin.hpp"

namespace bruit::report {
namespace {

// The texts that cmake/report.cmake builds into the program.
namespace assets {
#include "report/assets.inc"
}  // namespace assets

template <class Kind, class Weight>
std::size_t total(const Page& page, Weight weight) {
  std::size_t sum = 0;
  for (const Chapter& chapter : page.chapters) {
    for (const Block& block : chapter.blocks) {
      sum += std::holds_alternative<Kind>(block) ? weight(std::get<Kind>(block)) : 0;
    }
  }
  return sum;
}

// Text and tables are HTML, and so can be read without scripts. A figure is JSON that the scripts draw.
class Writer {
 public:
  // All allowances are multiplied by `share`. At 1 they may add up to more than a page may have.
  Writer(const Page& page, double share)
      : page_(page),
        share_(share),
        curves_(total<Chart>(page, [](const Chart& chart) { return chart.curves.size(); })) {}

  std::string document() {
    add(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; )"
        R"(style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} - Bruit</title><link rel="icon" href="data:,"><style>{2}</style></head><body>
<header><div><h1>{0}</h1><p>{1}</p></div>
<p class="purpose"><b>Bruit</b> is for research.<br>It is not a medical device.</p></header>
)",
        text(page_.title), text(page_.subtitle), assets::style);
    write_contents();
    write(page_.verdict);
    for (const Chapter& chapter : page_.chapters) {
      write(chapter);
    }
    add(R"(</main><footer><p>Bruit is for research. It is not a medical device, and its results must not guide )"
        R"(the diagnosis or treatment of a patient.</p>
<details><summary>Licence of the library in this page</summary><pre>{}</pre></details></footer>
<script>{}</script>
<script>"use strict";
{}</script></body></html>
)",
        assets::notices, has_scene_ ? assets::three : "", assets::scripts);
    return std::move(html_);
  }

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(html_), format, std::forward<Values>(values)...);
  }

  std::size_t allowed(double count) const { return static_cast<std::size_t>(count * share_); }

  std::string text(std::string_view plain, double longest = 4000) const {
    const std::size_t length = allowed(longest) + 400;
    std::string escaped;
    for (const char letter : plain.substr(0, length)) {
      escaped += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string_view(&letter, 1);
    }
    return plain.size() > length ? escaped + " ... (cut short)" : escaped;
  }

  template <class Item>
  std::span<const Item> first_of(const std::vector<Item>& items, double most) const {
    return std::span(items).first(std::min(items.size(), allowed(most) + 12));
  }

  void note_rest(std::size_t count, std::size_t shown) {
    if (count > shown) {
      add(R"(<p class="about">{} more are left out here. The result files hold them all.</p>)",
          count - shown);
    }
  }

  std::ptrdiff_t number_of(const Chapter& chapter) const { return &chapter - page_.chapters.data(); }

  void write_contents() {
    add("<nav>");
    for (const Chapter& chapter : page_.chapters) {
      if (!chapter.blocks.empty()) {
        add(R"(<a href="#chapter-{}">{}</a>)", number_of(chapter), text(chapter.title));
      }
    }
    add("</nav><main><noscript><p>Pictures and charts need JavaScript, which is off here.</p></noscript>\n");
  }

  void write(const Verdict& verdict) {
    constexpr std::array tones = {"good", "doubtful", "bad"};
    add(R"(<div class="verdict {}"><p><strong>{}</strong> {}</p><ul>)", tones[static_cast<int>(verdict.tone)],
        text(verdict.title), text(verdict.text));
    const std::span<const std::string> shown = first_of(verdict.warnings, 100);
    for (const std::string& warning : shown) {
      add("<li>{}</li>", text(warning));
    }
    const std::span<const std::string> notes = first_of(verdict.notes, 100);
    for (const std::string& note : notes) {
      add("<li>Note: {}</li>", text(note));
    }
    add("</ul>");
    note_rest(verdict.warnings.size() + verdict.notes.size(), shown.size() + notes.size());
    add("</div>\n");
  }

  void write(const Chapter& chapter) {
    if (chapter.blocks.empty()) {
      return;
    }
    add(R"(<section id="chapter-{}"><h2>{}</h2>)", number_of(chapter), text(chapter.title));
    const std::span<const Block> shown = first_of(chapter.blocks, 48);
    for (const Block& block : shown) {
      std::visit([this](const auto& item) { this->write(item); }, block);
      add("\n");
    }
    note_rest(chapter.blocks.size(), shown.size());
    add("</section>\n");
  }

  void write(const Paragraph& paragraph) { add("<p>{}</p>", text(paragraph.text)); }

  void write(const Heading& heading) { add("<h3>{}</h3>", text(heading.text)); }

  void write(const Tiles& tiles) {
    add(R"(<div class="tiles">)");
    for (const Tile& tile : first_of(tiles, 0)) {
      add(R"(<div class="tile"><span>{}</span><p><b>{}</b> {}</p><small>{}</small></div>)", text(tile.label),
          text(tile.value), text(tile.unit), text(tile.about));
    }
    add("</div>");
  }

  void write_row(const Table::Row& row, std::string_view tag) {
    add("<tr>");
    for (const std::string& cell : row) {
      add("<{0}>{1}</{0}>", tag, text(cell));
    }
    add("</tr>");
  }

  void write(const Table& table) {
    add(R"(<div class="card table"><h3>{}</h3><table class="{}">)", text(table.title),
        table.header.empty() ? "words" : "numbers");
    write_row(table.header, "th");
    const std::span<const Table::Row> shown = first_of(table.rows, 1000);
    for (const Table::Row& row : shown) {
      write_row(row, "td");
    }
    add(R"(</table><p class="about">{}</p>)", text(table.about));
    note_rest(table.rows.size(), shown.size());
    add("</div>");
  }

  void write(const Checks& checks) {
    add(R"(<div class="card wide"><table class="checks">)");
    for (const Check& check : checks) {
      add(R"(<tr><td>{}</td><td>{}</td><td><b>{}</b></td><td class="about">{}</td></tr>)",
          !check.passed   ? ""
          : *check.passed ? R"(<span class="badge good">Passed</span>)"
                          : R"(<span class="badge doubtful">Not met</span>)",
          text(check.name), text(check.value), text(check.about));
    }
    add("</table></div>");
  }

  void write(const Listing& listing) {
    add(R"(<details class="card wide"><summary>{}</summary><pre>{}</pre></details>)", text(listing.title),
        text(listing.text, 100'000));
  }

  void write_figure(std::string_view kind, const std::string& json) {
    add(R"(<figure data-kind="{}"><script type="application/json">{}</script></figure>)", kind, json);
  }

  void write(const Chart& chart) {
    const std::size_t samples =
        std::min<std::size_t>(allowed(200'000) / std::max<std::size_t>(curves_, 1), 4000);
    write_figure("chart", figure_json(thinned(chart, allowed(100) + 4, samples)));
  }

  void write(const Scene& scene) {
    has_scene_ = true;
    write_figure("scene", figure_json(thinned(scene, allowed(200'000), allowed(80'000), allowed(1000))));
  }

  void write(const Pictures& pictures) {
    Pictures thin;
    for (const Picture& picture : pictures) {
      thin.push_back(thinned(picture, allowed(most_picture_nodes) / pictures.size(), allowed(1000)));
    }
    write_figure("pictures", figure_json(thin));
  }

  void write(const Paths& paths) {
    write_figure("paths", figure_json(thinned(paths, allowed(2000), allowed(350'000))));
  }

  const Page& page_;
  double share_;
  std::size_t curves_;
  bool has_scene_ = false;
  std::string html_;
};

}  // namespace

std::string html(const Page& page) {
  std::string document = Writer(page, 1).document();
  for (int halvings = 1; document.size() >= most_bytes && halvings < 20; ++halvings) {
    document = Writer(page, 1.0 / (1 << halvings)).document();
  }
  return document;
}

}  // namespace bruit::report
