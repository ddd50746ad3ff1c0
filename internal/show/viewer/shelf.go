package viewer

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

const (
	maxQueryLetters = 200
	maxChoices      = 500
	inBundle        = "bundle"
)

// The states that the list can be narrowed to.
const (
	statePinned     = "pinned"
	stateUnpinned   = "unpinned"
	stateIncomplete = "incomplete"
)

var (
	// namedFacets are chosen from a menu, and linkedFacets by a link. Each has a parameter of its name.
	namedFacets  = []store.FacetKind{store.ByTool, store.ByWorkflow, store.ByVersion, store.ByEnvironment}
	linkedFacets = []store.FacetKind{store.ByLikeness, store.ByPath, store.ByConversation}

	narrowedTo = map[store.FacetKind]string{
		store.ByLikeness: "turns with one request", store.ByPath: "turns with one series of tools", store.ByConversation: "one conversation",
	}
)

// shelf is where a reader is among the recordings: the search, the filters, the
// grouping and the page. The pages below it pass it on in their own addresses.
type shelf struct{ place }

func shelfOf(r *http.Request) shelf {
	s, asked := shelf{place{query: url.Values{}}}, r.URL.Query()
	for _, name := range []string{"q", "state", "group", "in", "page"} {
		s.place = s.With(name, strings.TrimSpace(asked.Get(name)))
	}
	for _, kind := range slices.Concat(namedFacets, linkedFacets) {
		s.place = s.With(string(kind), asked.Get(string(kind)))
	}
	return s
}

// Get is the value of a parameter.
func (s shelf) Get(name string) string { return s.query.Get(name) }

// Changed is the first page of the shelf with other parameters, as for With.
func (s shelf) Changed(pairs ...string) shelf { return shelf{s.With(pairs...).With("page", "")} }

// Cleared is the shelf with no search and no filter.
func (s shelf) Cleared() shelf {
	return shelf{place{query: url.Values{}}}.Changed("in", s.Get("in"), "group", s.Get("group"))
}

// Only is the shelf of a facet's turns.
func (s shelf) Only(facet store.Facet) shelf {
	return s.Changed(string(facet.Kind), facet.Name, "group", "")
}

// List is the address of the list.
func (s shelf) List() string { return s.at("/recordings") }

// Recording is the address of a recording's page.
func (s shelf) Recording(id string) string { return s.at(recordingPath(id)) }

// Personal is the address of what looks personal in the list.
func (s shelf) Personal() string { return s.at("/recordings/personal") }

// Pin is where a selection is sent.
func (s shelf) Pin() string { return s.at("/recordings/pin") }

// Proposal is the shelf with the command for a selection.
func (s shelf) Proposal() shelf { return shelf{s.With("pin", pinProposed)} }

func (s shelf) trail() []link { return []link{{sectionRecordings, s.List()}} }

// IsNarrowed reports whether there is a search or a filter.
func (s shelf) IsNarrowed() bool { return s.Get("q")+s.Get("state") != "" || len(s.facets()) > 0 }

func (s shelf) facets() (facets []store.Facet) {
	for _, kind := range slices.Concat(namedFacets, linkedFacets) {
		if name := s.Get(string(kind)); name != "" {
			facets = append(facets, store.Facet{Kind: kind, Name: name})
		}
	}
	return facets
}

// search also says why a query can find nothing, if so.
func (s shelf) search(pinned *pinnedCases) (search store.Search, fault string) {
	search.Facets = s.facets()
	switch state := s.Get("state"); {
	case state == "":
	case state == stateIncomplete:
		search.Facets = append(search.Facets, store.Incomplete)
	case state != statePinned && state != stateUnpinned:
		return search, "A turn's state is pinned, unpinned or incomplete."
	case pinned.Fault != "":
		return search, "It is not known which turns are pinned."
	default:
		search.Among = &store.Among{IDs: slices.Collect(maps.Keys(pinned.roles)), Not: state == stateUnpinned}
	}
	if group := store.FacetKind(s.Get("group")); group == store.ByLikeness || group == store.ByPath {
		search.GroupBy = group
	}
	query := s.Get("q")
	if utf8.RuneCountInString(query) > maxQueryLetters {
		return search, "A search takes at most " + count(maxQueryLetters, "character") + "."
	}
	if search.Words = prose.Seek(query); query != "" && len(search.Words) == 0 {
		return search, "A search needs a letter or a digit, since punctuation is not searched."
	}
	return search, ""
}

// facetMenu chooses among the tools, or the labels of one kind.
type facetMenu struct {
	Kind    store.FacetKind
	Chosen  string
	Choices []store.CountedFacet
	// Unknown is set if no recording has what was chosen, and Unlisted if Choices lacks it.
	Unknown, Unlisted bool
}

func (s shelf) menus(ctx context.Context, from library) (menus []facetMenu, _ error) {
	for _, kind := range namedFacets {
		choices, err := from.Facets(ctx, kind, maxChoices)
		if err != nil {
			return nil, err
		}
		menu := facetMenu{Kind: kind, Chosen: s.Get(string(kind))}
		menu.Choices = slices.DeleteFunc(choices, func(choice store.CountedFacet) bool { return choice.Name == "" })
		slices.SortFunc(menu.Choices, func(a, b store.CountedFacet) int { return strings.Compare(a.Name, b.Name) })
		if menu.Chosen != "" && !slices.ContainsFunc(menu.Choices, func(choice store.CountedFacet) bool { return choice.Name == menu.Chosen }) {
			exists, err := from.HasFacet(ctx, store.Facet{Kind: kind, Name: menu.Chosen})
			if err != nil {
				return nil, err
			}
			menu.Unlisted, menu.Unknown = true, !exists
		}
		menus = append(menus, menu)
	}
	return menus, nil
}

// Narrowings are the ways out of the filters that no menu shows.
func (s shelf) Narrowings() (links []link) {
	for _, facet := range s.facets() {
		if text := narrowedTo[facet.Kind]; text != "" {
			links = append(links, link{text, s.Changed(string(facet.Kind), "").List()})
		}
	}
	return links
}

// Unasked are the fields that the search form has no control for, and must keep.
func (s shelf) Unasked() url.Values {
	s = s.Changed("q", "", "state", "", "group", "")
	for _, kind := range namedFacets {
		s = s.Changed(string(kind), "")
	}
	return s.Fields()
}

// readings are what a query that found nothing may have meant: a tool, a label or an id.
func (s shelf) readings(ctx context.Context, from library, menus []facetMenu) (links []link) {
	query := s.Get("q")
	for _, menu := range menus {
		for _, choice := range menu.Choices {
			if strings.EqualFold(choice.Name, query) {
				links = append(links, link{"Filter by the " + string(menu.Kind) + " " + choice.Name, s.Changed("q", "").Only(choice.Facet).List()})
			}
		}
	}
	if benchmark.IsCaseID(query) {
		if _, err := from.Recording(ctx, query); err == nil || errors.Is(err, store.ErrErased) {
			links = append(links, link{"Open the recording " + query, s.Changed("q", "").Recording(query)})
		}
	}
	return links
}
