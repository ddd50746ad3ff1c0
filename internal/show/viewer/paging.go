package viewer

import (
	"net/http"
	"net/url"
	"strconv"
)

const rowsPerPage = 50

// pager is one page of a list, whose rows count from 1.
type pager struct {
	Number, First, Last, Total int
	Previous, Next             string
}

// newPager reads the page's number from a query parameter. Its links keep the
// rest of the query, and land on the element that has the parameter's name.
func newPager(r *http.Request, parameter string, total, size int) pager {
	query := r.URL.Query()
	pages := max(1, (total+size-1)/size)
	asked, _ := strconv.Atoi(query.Get(parameter)) // what is no number is the first page
	current := min(max(asked, 1), pages)
	linkTo := func(page int) string {
		if page < 1 || page > pages {
			return ""
		}
		query.Set(parameter, strconv.Itoa(page))
		return (&url.URL{RawQuery: query.Encode(), Fragment: parameter}).String()
	}
	return pager{Number: current, First: (current-1)*size + 1, Last: min(current*size, total), Total: total, Previous: linkTo(current - 1), Next: linkTo(current + 1)}
}

// paged is the part of a list that a request asks for.
type paged[Row any] struct {
	Rows  []Row
	Pager pager
}

func pageOf[Row any](r *http.Request, parameter string, all []Row) paged[Row] {
	p := newPager(r, parameter, len(all), rowsPerPage)
	return paged[Row]{all[p.First-1 : p.Last], p}
}
