package viewer

import "net/http"

// The team server takes these forms, since it knows the keys.
const (
	SignInPath  = "/sign-in"
	SignOutPath = "/sign-out"
)

// SignIn is the form that asks for a bench key.
type SignIn struct {
	// Next is the path to go on to, and Reason why the last credential was refused.
	Next, Reason string
}

// WriteSignIn answers with the form.
func WriteSignIn(w http.ResponseWriter, status int, form SignIn) {
	writeOutside(w, status, page{template: "signin", Title: "Sign in", Data: form})
}

// WriteProblem answers a request that did not get as far as the viewer.
func WriteProblem(w http.ResponseWriter, status int, message string) {
	writeOutside(w, status, problemPage(status, sentence(message)+"."))
}

func writeOutside(w http.ResponseWriter, status int, p page) {
	setPolicy(w)
	p.Outside = true
	if err := write(w, status, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
